"""Writes what happens in ansible-playbook to a recording, in the format of docs/recording-format.md."""
