"""The files of sanskritsahitya.org's data repository, each pinned to a commit of its own."""

from pathlib import Path

import datasets

from hf_kavya.errors import KavyaError

HOMEPAGE = "https://github.com/sanskritsahitya-com/data"
_RAW = "https://raw.githubusercontent.com/sanskritsahitya-com/data"
COMMITS = {
    "amarushatakam": "812ecb0de45ff181eabe6e4480837c1313deee72",
    "anyapadeshashatakam": "1c4376837a1c81841f1a56c99dcf311ca73973a3",
    "bhattikavyam": "199ccab3815f4735866b78b7881f2bd7b1dd6e28",
    "chandraloka": "fc634c8c69e30297161c07cb331199fb8ac77e97",
    "hamsadutam": "1bfeefb4e05795bc0c3f349e2e7e35ebb43bf2f0",
    "kiratarjuniyam": "64a39b2a559114377647ac0db8d349f5ce748f84",
    "kumarasambhavam": "649ea35476158a8652906e729693c4e8b966226c",
    "mahabharatam1": "e5a3af20357c754dea6f90725d28050aafaa67f5",
    "mahabharatam2": "fd9175c7fe062f0b1a74e58dc3132df931fab132",
    "mahabharatam3": "fd9175c7fe062f0b1a74e58dc3132df931fab132",
    "mahabharatam4": "d483b7bb817236aae36d412b07d876bc2a34c195",
    "mahabharatam5": "d483b7bb817236aae36d412b07d876bc2a34c195",
    "mahabharatam6": "fd9175c7fe062f0b1a74e58dc3132df931fab132",
    "mahabharatam7": "b2cd9eec5a767906b2df7bb296c5e2312e094ff4",
    "mahabharatam8": "d483b7bb817236aae36d412b07d876bc2a34c195",
    "mahasubhashitasangraha": "1aaa0fb145c94510e7ee03075ddfe5fc5e385a85",
    "meghadutam": "4ef02b53fd5fbd0a16b177cd8414e601ae388b7c",
    "naishadhiyacaritam": "4fb6fbc2948f074e4acf8eada7c9bccdc524a907",
    "natyashastram": "0233b5dd18fb98d3b6352be3351fdd19aa101fc3",
    "nilakanthavijayachampu": "28f7895ca49a44cc7eba4cb77c784c3387bfacbd",
    "pancatantram": "8986a39ca4d0b615c29af404160c9736bed021e9",
    "ramayanam1": "c0d4d4b32e9152aafbf6428884e41e94af3b2292",
    "ramayanam2": "a96fd91cf1c34db52d10e88ff48b520652038a5a",
    "ramayanam3": "75a01c7c36045e8a37246883a86cae2c33b83d6a",
    "ramayanam4": "75a01c7c36045e8a37246883a86cae2c33b83d6a",
    "ramayanam5": "75a01c7c36045e8a37246883a86cae2c33b83d6a",
    "ramayanam6": "75a01c7c36045e8a37246883a86cae2c33b83d6a",
    "ramayanam7": "75a01c7c36045e8a37246883a86cae2c33b83d6a",
    "ramayanam8": "75a01c7c36045e8a37246883a86cae2c33b83d6a",
    "rtusamharam": "db23360ce0beb852e450b67cb19b54508f3f3588",
    "shakuntalam": "1c4376837a1c81841f1a56c99dcf311ca73973a3",
    "shankaradigvijayam": "b4ec2dcb1eeea8722b3a67e885ebab0738afcab3",
    "shatakatrayam": "b6504564fbf4cf97c032295e1a13e9057da465a5",
    "shishupalavadham": "b6504564fbf4cf97c032295e1a13e9057da465a5",
    "srimadbhagavatam": "ee2415e4828b280e90052255ce1371b098775152",
    "vishnupuranam": "fe687b76bd4e9ba1240266fc76f88a084005e417",
    "yogavasishtham1": "17c527531f97429b8f121a5cc45eabb36ff2db4d",
    "yogavasishtham2": "17c527531f97429b8f121a5cc45eabb36ff2db4d",
    "yogavasishtham3": "8c33ffdd1781d0864872bd7fdd4bdd8673beae29",
    "yogavasishtham4": "8c33ffdd1781d0864872bd7fdd4bdd8673beae29",
    "yogavasishtham5": "c6ff1a075bb6d40f699ad5dcb4d769c54cb3dd4c",
    "yogavasishtham6": "9b9f99afe0b20267bb2c15b536c1316f814f59ad",
    "yogavasishtham7": "939b2cbe615237b4620b4b06e9cd4bd19ec5f7e8",
}


def work_of(name: str) -> str:
    return name.rstrip("0123456789")


def find_files(folder: str | None, downloads: datasets.DownloadManager) -> dict[str, Path]:
    """Each file by its name, such as ramayanam2."""
    if folder is None:
        urls = {name: f"{_RAW}/{commit}/{work_of(name)}/{name}.json" for name, commit in COMMITS.items()}
        return {name: Path(path) for name, path in downloads.download(urls).items()}
    files = {path.stem: path for path in sorted(Path(folder).glob("*/*.json"))}
    if not files:
        raise KavyaError(f"no works (WORK/WORK.json) in {folder}")
    return files
