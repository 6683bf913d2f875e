package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.loop.service.AuditRecordService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/record")
@Tag(name = "record")
record AuditRecordController(AuditRecordService record) {
    @GetMapping("/chains/{chain}")
    @Operation(summary = "List the entries of a chain: loop-ID, service or seals")
    Page<AuditRecordEntry> entries(Requester requester, @PathVariable String chain, Page.Request page) {
        return page.load(AuditRecordEntry::number, (after, size) -> record.entries(requester, chain, after, size));
    }

    @PostMapping("/closing")
    @Operation(summary = "Seal the record, and get the signed entry that names the chains of an export and closes it")
    AuditRecordEntry closing(Requester requester, @RequestParam @Nullable Long loop) {
        return record.closingEntry(requester, loop);
    }

    @GetMapping("/keys")
    @Operation(summary = "Get every node's public key, as the database has them")
    Map<String, String> keys(Requester requester) {
        return record.publicKeys();
    }
}
