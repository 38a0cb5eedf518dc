"""A model as a SavedModel for TF Serving: text in, words out, in stock ops.

The graph treats a request as one flat text in which a line feed follows each row. Every tensor has one entry
for each character, and an entry about a gap is about the one before that character.
"""
