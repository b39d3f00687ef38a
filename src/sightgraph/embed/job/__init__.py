"""The job behind `embed`: any graph into vectors, with their test, their files and their guesses."""
