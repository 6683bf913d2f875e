package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.Job;

/** Quartz stores the name of each job's class. During an upgrade, nodes of two releases load what the other has stored. */
class StoredJobsTest {
    @ParameterizedTest
    @ValueSource(strings = {"io.reviewloop.loop.PassJob", "io.reviewloop.loop.ProbeJob", "io.reviewloop.loop.WatchJob"})
    void aJobKeepsItsName(String name) throws ClassNotFoundException {
        assertThat(Class.forName(name)).isAssignableTo(Job.class);
    }
}
