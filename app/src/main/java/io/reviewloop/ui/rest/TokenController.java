package io.reviewloop.ui.rest;

import io.reviewloop.access.NamedToken;
import io.reviewloop.access.Requester;
import io.reviewloop.access.TokenService;
import io.reviewloop.platform.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/tokens")
@Tag(name = "tokens")
record TokenController(TokenService tokens) {
    record NewToken(@Nullable String name, NamedToken.@Nullable Scope scope) {}

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Make a named token with your own permissions. Only this answer has its secret")
    TokenService.MadeToken make(Requester requester, @RequestBody NewToken request) {
        if (request.name() == null || request.scope() == null) {
            throw Problem.invalid("Give name, and scope as READ or FULL.");
        }
        return tokens.create(requester, request.name(), request.scope());
    }

    @GetMapping
    @Operation(summary = "List your tokens, oldest first. An operator gets everybody's")
    Page<NamedToken> list(Requester requester, Page.Request page) {
        return page.load(NamedToken::id, (after, size) -> tokens.list(requester, after, size));
    }

    @PostMapping("/{tokenId}/revoke")
    @Operation(summary = "Revoke a token")
    NamedToken revoke(Requester requester, @PathVariable long tokenId) {
        return tokens.revoke(requester, tokenId);
    }
}
