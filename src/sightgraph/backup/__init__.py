"""Looking after a project: backups, restores and checks."""
