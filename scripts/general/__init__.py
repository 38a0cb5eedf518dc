"""The steps of scripts/train_general.py."""
