-- The test that came with a fix, and the other places in which the same fault was fixed.
ALTER TABLE finding ADD COLUMN fix_details jsonb;

-- For a build of a round's tests without its fixes: the tree, and what it showed about each test that a fixer named.
ALTER TABLE build_log ADD COLUMN tree_oid text, ADD COLUMN named_tests jsonb;
