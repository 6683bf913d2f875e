package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Authenticator;
import io.reviewloop.access.OperatorToken;
import io.reviewloop.access.Requester;
import io.reviewloop.github.Person;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.util.Collections;
import java.util.Optional;
import org.springframework.security.web.savedrequest.RequestCache;
import org.springframework.security.web.savedrequest.SavedRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.WebUtils;

/** Keeps a session's owner as text, which any release can read. Permissions are decided anew on each request. */
@Component
record SessionAuthenticator(Authenticator authenticator, RequestCache savedRequests, OperatorToken token) {
    private static final String OWNER_ATTRIBUTE = "reviewloop.owner";
    private static final String PERSON_PREFIX = "person ";

    /** Has the API token's digest, because sessions survive a restart, and a new token must end the old one's. */
    private String operatorOwner() {
        return "operator " + token.digest();
    }

    Optional<Requester> findRequester(HttpServletRequest request) {
        if (!(WebUtils.getSessionAttribute(request, OWNER_ATTRIBUTE) instanceof String owner)) {
            return Optional.empty();
        }
        if (owner.startsWith(PERSON_PREFIX)) {
            return authenticator.authenticatePerson(Long.parseLong(owner.substring(PERSON_PREFIX.length())));
        }
        return owner.equals(operatorOwner()) ? Optional.of(Requester.OPERATOR) : Optional.empty();
    }

    /** Returns the path to redirect to. */
    String signInAsOperator(HttpServletRequest request, HttpServletResponse response) {
        return startSession(operatorOwner(), request, response);
    }

    /** Returns the path to redirect to, or throws a {@code Problem} if the person is not allowed. */
    String signInAs(Person person, HttpServletRequest request, HttpServletResponse response) {
        authenticator.signIn(person);
        return startSession(PERSON_PREFIX + person.id(), request, response);
    }

    private String startSession(String owner, HttpServletRequest request, HttpServletResponse response) {
        SavedRequest saved = savedRequests.getRequest(request, response);
        // Prevent session fixation: discard everything in the old session, including its id and CSRF token.
        HttpSession session = request.getSession();
        Collections.list(session.getAttributeNames()).forEach(session::removeAttribute);
        request.changeSessionId();
        session.setAttribute(OWNER_ATTRIBUTE, owner);
        // Spring adds the parameter "continue" to a saved address.
        return saved == null
                ? "/"
                : PageAddress.withoutHost(UriComponentsBuilder.fromUriString(saved.getRedirectUrl())
                        .replaceQueryParam("continue"));
    }
}
