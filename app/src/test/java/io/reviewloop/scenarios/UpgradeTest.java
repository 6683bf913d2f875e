package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.model.Checks;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Recap;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Visitor;
import io.reviewloop.text.Resources;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

/** A database that an earlier release wrote opens whole, and its loops go on. */
class UpgradeTest extends Scenario {
    @Test
    void theRowsOfVersion3AreAllThereAndARunningLoopConverges() throws Exception {
        var pr = pullRequest();
        pr.copilot().submit(Script.findings(on("a.txt", 1, "A leak.")));
        Flyway.configure()
                .configuration(rig.bean(Flyway.class).getConfiguration())
                .schemas("released")
                .target("3")
                .load()
                .migrate();
        rig.sql("BEGIN; SET LOCAL search_path = released; %s COMMIT"
                .formatted(Resources.read("released/version-3.sql").replace("'PULL_REQUEST'", "'" + pr.id() + "'")));

        rig.use(List.of("spring.flyway.schemas=released", "spring.datasource.hikari.schema=released"));

        var ended = new LoopHandle(rig::api, 1);
        assertThat(ended.now().proof())
                .extracting(Proof::headOid, Proof::escalated, Proof::checks)
                .containsExactly("bbbbbbb", List.of(2L), Checks.UNKNOWN);
        assertThat(ended.findings())
                .extracting(FindingView::rule, FindingView::commit, FindingView::needsYou)
                .containsExactly(tuple("rail.person", "bbbbbbb", false), tuple("rail.human-thread", null, true));
        assertThat(ended.recaps().get(0).signals())
                .containsExactly(new Recap.Signal("swelling-diff", true, "It grew.", List.of()));
        assertThat(rig.count("finding WHERE ruled")).isOne();
        assertThat(new Visitor(rig.api().url()).signedIn().open("/loops/1").body())
                .contains("Old fares", "It grew.", "make test");
        assertThat(new LoopHandle(rig::api, 2).converges().proof().headOid()).isEqualTo(pr.head());
    }
}
