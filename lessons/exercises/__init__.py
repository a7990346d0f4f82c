"""Each lesson's checks, hints and solutions. Reading these files gives the answers away."""
