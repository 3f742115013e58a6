"""`kavya reproduce` for `accelerate launch scripts/reproduce.py RECIPE`."""

from hf_kavya.cli import make_app, reproduce, run

if __name__ == "__main__":
    run(make_app(reproduce))
