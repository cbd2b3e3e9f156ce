"""Where pages come from: dump files, downloads, the MediaWiki API and the published release."""
