"""One file for each way of scoring attractions; `registry` names them."""
