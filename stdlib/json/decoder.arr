"""Other names for the reading half of `json`."""
import json

JSONDecodeError = json.JSONDecodeError
JSONDecoder = json.JSONDecoder
