package io.reviewloop.dashboard;

import io.reviewloop.access.Accounts;
import io.reviewloop.access.Requester;
import io.reviewloop.facade.ApiToken;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.net.URI;
import java.util.Collections;
import java.util.Optional;
import org.springframework.security.web.savedrequest.RequestCache;
import org.springframework.security.web.savedrequest.SavedRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/**
 * Who a browser's session is of. It is kept as text, which any release can read, and says nothing of what they may do:
 * that is decided for each request.
 */
@Component
class Sessions {
    private static final String OWNER = "reviewloop.owner";
    private static final String PERSON = "person ";

    private final Accounts accounts;
    private final RequestCache pagesAskedFor;

    /** Sessions outlast a restart, so a new API token has to end those that the old one began. */
    private final String operator;

    Sessions(Accounts accounts, RequestCache pagesAskedFor, ApiToken token) {
        this.accounts = accounts;
        this.pagesAskedFor = pagesAskedFor;
        this.operator = "operator " + token.digest();
    }

    Optional<Requester> requester(HttpServletRequest request) {
        if (!(WebUtils.getSessionAttribute(request, OWNER) instanceof String owner)) {
            return Optional.empty();
        }
        if (owner.startsWith(PERSON)) {
            return accounts.ofPerson(Long.parseLong(owner.substring(PERSON.length())));
        }
        return owner.equals(operator) ? Optional.of(Requester.OPERATOR) : Optional.empty();
    }

    /** Gives the page to go on to. */
    String beginAsOperator(HttpServletRequest request, HttpServletResponse response) {
        return begin(operator, request, response);
    }

    /** Gives the page to go on to, or throws a {@link Problem} if they are not allowed. */
    String beginAs(Person person, HttpServletRequest request, HttpServletResponse response) {
        accounts.signIn(person);
        return begin(PERSON + person.id(), request, response);
    }

    private String begin(String owner, HttpServletRequest request, HttpServletResponse response) {
        SavedRequest asked = pagesAskedFor.getRequest(request, response);
        // Nothing of a session that somebody else may have planted lives on, its id and CSRF token included.
        HttpSession session = request.getSession();
        Collections.list(session.getAttributeNames()).forEach(session::removeAttribute);
        request.changeSessionId();
        session.setAttribute(OWNER, owner);
        return asked == null
                ? "/"
                : URI.create(asked.getRedirectUrl().replaceFirst("\\?.*", "")).getPath();
    }
}
