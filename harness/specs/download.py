"""Where an open corpus comes from. Specs import this module, so it stays light."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Download:
    """One file of an open corpus, and the checksum that it must have.

    Parameters
    ----------
    url
        Where to fetch it.
    file_name
        Its name in the corpus's folder.
    sha256
        The SHA-256 of its bytes, in hexadecimal. None if the address names a commit and the
        protocols' `fingerprint` or `n_samples` check the contents instead.
    members
        For an archive that its host may repack: a pattern as for `CorpusFiles.find`. `sha256` is
        then the `members_checksum` of the matching files.

    Examples
    --------
    >>> Download("https://example.org/posts.csv", "posts.csv", sha256="9f86d081...")
    """

    url: str
    file_name: str
    sha256: str | None
    members: str | None = None
