"""The exported dataset: its articles, Parquet files, card and upload."""
