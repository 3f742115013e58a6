"""`python -m hf_kavya`, which is how `accelerate launch -m hf_kavya` runs any command in several processes."""

from hf_kavya.cli import main

main()
