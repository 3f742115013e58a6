"""The default model: a splitter over letters, and an orderer over words."""
