"""Upload a folder to the Hugging Face Hub."""

from pathlib import Path
from typing import Any, Literal

import httpx2
from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled

from hf_kavya.errors import KavyaError

RepoType = Literal["model", "dataset", "space"]


def require_token(token: str | None = None) -> str:
    if token := token or get_token():
        return token
    raise KavyaError("no Hugging Face token; run `hf auth login` or set HF_TOKEN")


def upload(
    folder: Path, repo_id: str, repo_type: RepoType, private: bool = True, token: str | None = None, **commit: Any
) -> str:
    """Publish the folder in one commit, and return the repository's address."""
    api = HfApi(token=require_token(token))
    sdk = "gradio" if repo_type == "space" else None
    try:
        url = api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True, space_sdk=sdk)
        # Creating leaves an existing repository as it is, so it may be public.
        if private and not api.repo_info(url.repo_id, repo_type=repo_type).private:
            raise KavyaError(f"{url.repo_id} exists and is public; pass --public (private=False) to publish there")
        # Old weights or data files would be loaded in place of the new ones, or along with them.
        stale = ["model*.safetensors*", "data/*.parquet"]
        api.upload_folder(repo_id=url.repo_id, folder_path=folder, repo_type=repo_type, delete_patterns=stale, **commit)
    except HFValidationError as error:
        raise KavyaError(str(error)) from None
    except HfHubHTTPError as error:
        reason = " ".join((error.server_message or error.response.reason_phrase).split())
        raise KavyaError(f"the Hub refused {repo_id} ({error.response.status_code}): {reason}") from error
    # A large file's upload fails as RuntimeError.
    except (httpx2.TransportError, OfflineModeIsEnabled, RuntimeError) as error:
        raise KavyaError(f"the connection to {api.endpoint} failed: {error}") from error
    return str(url)
