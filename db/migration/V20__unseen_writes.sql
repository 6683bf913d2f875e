-- GitHub can show a write late. This is set from when a write was sent until a snapshot has shown it.
ALTER TABLE intent ADD unseen boolean NOT NULL DEFAULT false;
CREATE INDEX intent_unseen ON intent (loop_id, recorded_at) WHERE unseen;

-- The loop was paused or stopped, and its status comment does not say so yet.
ALTER TABLE loop ADD last_edit_owed boolean NOT NULL DEFAULT false;
