"""`kavya train` for `accelerate launch scripts/train.py RECIPE`."""

from hf_kavya.cli import make_app, run, train

if __name__ == "__main__":
    run(make_app(train))
