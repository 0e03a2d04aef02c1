"""`foremand check`: the rules of a finish on a branch, with no session and no daemon."""
