"""Fits that several studies use, and no command of semprobe does."""
