"""The arguments of each command. A command imports its work when run, so `--help` is instant."""
