"""What a `Model` is made of: each kind of rule, with its plain meaning and its encodings."""
