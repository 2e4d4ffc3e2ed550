"""Writes starter projects and bindings from the files under templates/."""
