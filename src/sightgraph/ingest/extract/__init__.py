"""Facts from descriptions, comments and text files, and the taggers that find names in them."""
