-- The worker and the model behind a decision, a fix and a recap. Null for earlier rows, and where no worker took part.
ALTER TABLE finding ADD decided_by jsonb, ADD fixed_by jsonb;
ALTER TABLE recap ADD judged_by jsonb;
