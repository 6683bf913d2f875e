package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.Job;

/** Quartz stores the name of each job's class, so moving or renaming one needs a migration. */
class StoredJobsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "io.reviewloop.loop.runtime.PassJob",
                "io.reviewloop.loop.runtime.ProbeJob",
                "io.reviewloop.loop.runtime.ClosedPullRequestJob",
                "io.reviewloop.loop.runtime.PollingSetupJob",
                "io.reviewloop.loop.repository.RepositoryIdLookupJob",
                "io.reviewloop.enrolment.EnrolmentSetupJob",
                "io.reviewloop.enrolment.EnrolmentJob"
            })
    void aJobKeepsItsName(String name) throws ClassNotFoundException {
        assertThat(Class.forName(name)).isAssignableTo(Job.class);
    }
}
