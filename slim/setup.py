"""`pip install ./slim`: the same package, without what only neural training and `compare` need."""

import configparser
import os
from pathlib import Path

from setuptools import setup

LEFT_OUT = ("gensim", "joblib", "keras", "matplotlib", "pooch", "tensorflow")

os.chdir(Path(__file__).resolve().parents[1])  # setuptools takes everything else from the setup.cfg there
full = configparser.ConfigParser()
full.read("setup.cfg", "utf-8")
requirements = full["options"]["install_requires"].strip().splitlines()
setup(name="nncorr-slim", install_requires=[line for line in requirements if not line.startswith(LEFT_OUT)])
