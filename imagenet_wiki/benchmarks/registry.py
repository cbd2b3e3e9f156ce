"""Every model and encoder, as MODULE:RECORD. They are only named, so `--help` needs no torch."""

MODELS = {
    "simple": "simple:SIMPLE",
    "cada-vae": "cada_vae:CADA_VAE",
    "grounded": "grounded:GROUNDED",
    "eszsl": "linear:ESZSL",
    "conse": "conse:CONSE",
    "ridge": "linear:RIDGE",
    "devise": "classic.bilinear:DEVISE",
    "ale": "classic.bilinear:ALE",
    "sje": "classic.bilinear:SJE",
    "latem": "classic.bilinear:LATEM",
    "sae": "classic.sae:SAE",
    "sync": "classic.sync:SYNC",
    "cmt": "classic.cmt:CMT",
    "clip": "clip:CLIP",
}
# The first that accepts an `--encoder` gets it. The last accepts any.
ENCODERS = (
    "tfidf:TFIDF",
    "class_vectors:CLASS_VECTORS",
    "class_vectors:ATTRIBUTES",
    "class_vectors:NAME_VECTORS",
    "word_vectors:WORD_VECTORS",
    "transformer:TRANSFORMER",
)
