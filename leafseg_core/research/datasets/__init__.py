"""Folders of labelled photos, as teaching, training and evaluation read them."""
