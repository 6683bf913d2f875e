-- A digest of the pull request's head and of people's comments. A dismissed loop comes back when it changes.
ALTER TABLE loop ADD COLUMN activity text;
