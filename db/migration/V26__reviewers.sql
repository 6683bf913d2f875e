-- Reviews, requests and spending were matched by a review's position in its loop. They now name the reviewer, and
-- refer to a review by its id.
ALTER TABLE review
    ADD reviewer text NOT NULL DEFAULT 'Copilot',
    -- The review may be of a diff against an earlier base branch.
    ADD stale boolean NOT NULL DEFAULT false;

ALTER TABLE review_request
    ADD reviewer text NOT NULL DEFAULT 'Copilot',
    -- The base branch changed while the request was unanswered.
    ADD stale boolean NOT NULL DEFAULT false,
    -- The node id of the review or failure notice that answered the request.
    ADD answered_by text;

ALTER TABLE spend
    ADD reviewer text NOT NULL DEFAULT 'Copilot',
    -- Null while the amount is reserved.
    ADD review_id text;

CREATE TEMPORARY TABLE numbered_review ON COMMIT DROP AS
SELECT loop_id, node_id, row_number() OVER (PARTITION BY loop_id ORDER BY seq) - 1 AS review_index FROM review;

UPDATE review_request SET answered_by = n.node_id
FROM numbered_review n WHERE n.loop_id = review_request.loop_id AND n.review_index = review_request.known_reviews;

UPDATE spend SET review_id = n.node_id
FROM numbered_review n WHERE n.loop_id = spend.loop_id AND n.review_index = spend.review_index;

UPDATE review SET stale = true
FROM numbered_review n JOIN loop ON loop.id = n.loop_id
WHERE n.loop_id = review.loop_id AND n.node_id = review.node_id
  AND n.review_index < (loop.sighting ->> 'staleReviews')::integer;

-- staleReviews also counted the reviews that were still to come. Each of those needs one stale, unanswered request.
-- If too few are unanswered, the latest answered ones are used, because one review used to answer them all.
WITH expected AS (
    SELECT id, (sighting ->> 'staleReviews')::integer - (SELECT count(*) FROM review WHERE loop_id = loop.id) AS reviews
    FROM loop
), ranked AS (
    SELECT id, loop_id, row_number() OVER (
        PARTITION BY loop_id
        ORDER BY answered_by IS NOT NULL, CASE WHEN answered_by IS NULL THEN id ELSE -id END) AS rank
    FROM review_request WHERE outcome IN ('TAKEN', 'BY_OTHERS')
)
UPDATE review_request SET stale = true, answered_by = NULL
FROM ranked JOIN expected ON expected.id = ranked.loop_id
WHERE review_request.id = ranked.id AND ranked.rank <= expected.reviews;

UPDATE loop SET sighting = sighting - 'staleReviews' WHERE sighting IS NOT NULL;

ALTER TABLE review ALTER reviewer DROP DEFAULT;
ALTER TABLE review_request ALTER reviewer DROP DEFAULT, DROP known_reviews;
ALTER TABLE spend ALTER reviewer DROP DEFAULT, DROP review_index, ADD UNIQUE (loop_id, review_id);
