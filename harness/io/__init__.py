"""From a file to values: audio, EEG, transcripts, tables, archives and downloads."""
