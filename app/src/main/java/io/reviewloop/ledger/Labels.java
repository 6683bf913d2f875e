package io.reviewloop.ledger;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.LabelledComment;
import io.reviewloop.model.LabelledComment.Labeller;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Visibility;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The decisions that can serve as labels. */
@Component
public class Labels {
    private final Sql sql;

    Labels(Sql sql) {
        this.sql = sql;
    }

    /**
     * A rail is no judgement of the comment, and neither is "unsure", which is also what a judge that failed gets. A
     * finding that a person or an agent decided has their label or none.
     */
    public List<LabelledComment> list(
            Visibility visible, @Nullable String repository, boolean peopleOnly, long afterId, int limit) {
        return sql.of(
                        """
                SELECT finding.*, loop.owner || '/' || loop.name AS repo, loop.url AS pull_request, loop.title
                FROM finding JOIN loop ON loop.id = finding.loop_id
                WHERE finding.id > ?
                  AND lower(loop.owner || '/' || loop.name) = lower(coalesce(?, loop.owner || '/' || loop.name))
                  AND (rule = ? OR (NOT ? AND (rule = ? OR (NOT ruled AND (rule = ? OR rule NOT LIKE 'rail.%') AND rule <> 'escalate.unsure'))))
                  AND\s""" + Visible.LOOP + " ORDER BY finding.id LIMIT ?",
                        afterId,
                        repository,
                        Rail.PERSON.id(),
                        peopleOnly,
                        Decision.AGENT_RULE,
                        Rail.FIXER_DECLINED.id(),
                        visible,
                        limit)
                .query(Row.as(Labels::comment))
                .list();
    }

    private static LabelledComment comment(Row row) throws SQLException {
        String rule = row.text("rule");
        Action action = row.constant("action", Action.class);
        Labeller labeller = labellerOf(rule);
        // A person or an agent says what to do and not why, and an escalation leaves the question open.
        Boolean defect = (labeller != Labeller.JUDGE || action == Action.ESCALATE)
                ? null
                : Boolean.valueOf(rule.startsWith("fix.defect"));
        return new LabelledComment(
                String.valueOf(row.id("id")),
                row.text("repo"),
                row.text("pull_request"),
                row.text("title"),
                row.text("path"),
                row.orNull("line", Integer.class),
                null,
                row.text("author"),
                row.text("body"),
                row.text("code"),
                LabelledComment.Label.of(action),
                defect,
                labeller);
    }

    private static Labeller labellerOf(String rule) {
        if (rule.equals(Decision.AGENT_RULE)) {
            return Labeller.AGENT;
        }
        return rule.equals(Rail.PERSON.id()) ? Labeller.PERSON : Labeller.JUDGE;
    }
}
