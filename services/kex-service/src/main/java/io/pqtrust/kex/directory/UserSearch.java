package io.pqtrust.kex.directory;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.SearchUsersRequest;
import io.pqtrust.api.kex.v1.SearchUsersResponse;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.NamePrefix;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Lists users by the start of their names. A page costs the same however large the directory is. */
@Component
final class UserSearch {
    /** A user who has left costs as much to judge as any other, so a page passes over only this many. */
    private static final int MAX_SKIPPED = 200;

    private final Directory directory;
    private final CertificateStore certificates;
    private final UserResolver users;
    private final SearchIndexer indexer;

    UserSearch(Directory directory, CertificateStore certificates, UserResolver users, SearchIndexer indexer) {
        this.directory = directory;
        this.certificates = certificates;
        this.users = users;
        this.indexer = indexer;
    }

    SearchUsersResponse search(SearchUsersRequest request, CallContext call) {
        int limit = Page.of(request.getLimit(), "").limit();
        NamePrefix prefix = NamePrefix.of(request.getPrefix(), request.getWithin());
        SearchCursor from = request.getCursor().isEmpty()
                ? SearchCursor.before(prefix.nameKey())
                : SearchCursor.parse(request.getCursor());
        if (!from.name().startsWith(ByteString.copyFrom(prefix.nameKey()))) {
            throw SearchCursor.notOfThisSearch();
        }
        indexer.requireComplete();

        int judged = limit + MAX_SKIPPED;
        List<CertificateStore.Entry> entries = certificates.startingWith(prefix, from, judged + 1);
        var page = SearchUsersResponse.newBuilder();
        for (CertificateStore.Entry entry : entries.subList(0, Math.min(judged, entries.size()))) {
            boolean resumed = entry.name().equals(from.name()) && entry.userId().equals(from.userId());
            for (var user : usersAt(entry, prefix, call)
                    .tailMap(resumed ? from.member() : "")
                    .entrySet()) {
                if (page.getUsersCount() == limit) {
                    return page.setNextCursor(cursor(entry, user.getKey())).build();
                }
                page.addUsers(UserResolver.describe(user.getValue()));
            }
        }
        if (entries.size() > judged) {
            page.setNextCursor(cursor(entries.getLast(), ""));
        }
        return page.build();
    }

    /**
     * The users whose place in this search is that entry, by their members. A user with several names that match has
     * an entry for each, and is listed at that of the identity which stands for the user.
     */
    private SortedMap<String, Chain> usersAt(CertificateStore.Entry entry, NamePrefix prefix, CallContext call) {
        RecordRules rules = directory.current(call);
        SortedMap<String, Chain> found = new TreeMap<>();
        for (CertificateRef ref : certificates.withUserId(entry.userId(), call)) {
            UserResolver.withinTrustList(ref, rules)
                    .filter(identity -> prefix.matches(identity.certificate().subject()))
                    .filter(identity -> !users.hasEnded(identity, call))
                    .ifPresent(identity -> found.computeIfAbsent(
                            Person.of(identity).organisation(), _ -> users.reachable(identity, prefix::matches, call)));
        }
        found.values()
                .removeIf(identity -> !entry.name()
                        .equals(ByteString.copyFrom(
                                NamePrefix.nameKey(identity.certificate().subject()))));
        return found;
    }

    private static String cursor(CertificateStore.Entry first, String member) {
        return new SearchCursor(first.name(), first.userId(), member).toString();
    }
}
