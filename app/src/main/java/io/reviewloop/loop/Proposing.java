package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.ProposalView;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Step;
import io.reviewloop.text.Replies;
import org.springframework.stereotype.Component;

/** Stores a proposal as people are shown it. */
@Component
record Proposing(Store store) {
    void keep(Step.Propose step, Ledger ledger, RepositoryRules rules) {
        store.proposals()
                .add(
                        ledger.loop().id(),
                        step.proposal(),
                        step.findings().stream()
                                .map(finding -> new ProposalView.Reply(
                                        finding.id(),
                                        finding.remark().location(),
                                        Replies.preview(finding, ledger, rules)))
                                .toList());
    }
}
