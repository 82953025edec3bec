"""Short stable hashes, for ids and fingerprints. They are stored in vaults, so the method never changes."""

try:
    from _blake2 import blake2s  # hashlib would load OpenSSL
except ImportError:
    from hashlib import blake2s

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"


def content_hasher() -> "blake2s":
    """For naming a file's content, in a snapshot."""
    return blake2s(digest_size=20)


def short_hash(*parts: str, length: int = 8) -> str:
    number = int.from_bytes(blake2s("\0".join(parts).encode("utf-8", "surrogatepass")).digest())
    return "".join(_ALPHABET[number >> 5 * place & 31] for place in range(length))
