-- A webhook names its pull request by repository and number, or only by the commit that a check ran on.
CREATE INDEX loop_name ON loop (number, lower(owner || '/' || name));
CREATE INDEX loop_awaiting_checks ON loop ((sighting ->> 'head')) WHERE phase = 'WAITING_FOR_CHECKS';
