"""`python -m nncorr`."""

from nncorr.cli.main import main

main(prog_name="nncorr")
