-- Quartz stores the name of each job's class, and these classes have moved.
UPDATE qrtz_job_details
SET job_class_name = CASE job_class_name
    WHEN 'io.reviewloop.loop.PassJob' THEN 'io.reviewloop.loop.runtime.PassJob'
    WHEN 'io.reviewloop.loop.ProbeJob' THEN 'io.reviewloop.loop.runtime.ProbeJob'
    WHEN 'io.reviewloop.loop.WatchJob' THEN 'io.reviewloop.enrolment.EnrolmentJob'
    ELSE job_class_name
END;
