"""The course as files: finding, copying, building and verifying lessons."""
