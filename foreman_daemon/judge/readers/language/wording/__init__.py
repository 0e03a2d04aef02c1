"""The phrases by which a message is read: patterns over one lower-case clause, with contractions spelt out."""
