"""Another name for the writing half of `json`."""
import json

JSONEncoder = json.JSONEncoder
