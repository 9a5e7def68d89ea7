package dev.weir.host.shared;

import dev.weir.Status;
import dev.weir.WeirException;
import dev.weir.codec.ByteSink;
import dev.weir.core.Core;
import dev.weir.core.common.FailureReason;
import dev.weir.core.common.Lists;
import dev.weir.core.composite.ClientAddress;
import dev.weir.core.routing.AddressedTicket;
import dev.weir.core.routing.Mailboxes;
import dev.weir.core.routing.Mailboxes.Mail;
import dev.weir.core.routing.RoutedWork;
import dev.weir.core.routing.Router;
import dev.weir.core.schema.CompositeOutcome;
import dev.weir.core.schema.PortableValues.Value;
import dev.weir.table.Tables;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Puts a leader's responses into the instances' mailboxes. It belongs to the core's thread, but for {@link #collected}. */
@SuppressWarnings(
        "NullAway.Init") // It is given the tables before the core is made, and the core before its first seal.
final class Responses implements Router {
    /** Answers one request by mail. */
    final class MailTicket extends AddressedTicket {
        private final Map<Status, Integer> tally = new EnumMap<>(Status.class);

        private MailTicket(ClientAddress address) {
            super(address);
        }

        @Override
        protected void sendAccepted(long id, boolean isRepeat) {
            post(address.client(), new Notice.Accepted(address.request(), id, isRepeat));
        }

        @Override
        public void admitted() {
            if (address.tallied()) {
                sendAccepted(0, false);
            }
        }

        @Override
        protected void tally(Status status) {
            if (tally.isEmpty()) {
                counting.add(this);
            }
            tally.merge(status, 1, Integer::sum);
        }

        @Override
        protected void sendEnded(CompositeOutcome.Result result, List<Value> replies) {
            FailureReason trouble = result.trouble();
            post(
                    address.client(),
                    new Notice.Ended(
                            address.request(),
                            result.id(),
                            result.status(),
                            trouble == null ? null : new FailureReason(trouble.reason(), trouble.refused(), null),
                            result.shed(),
                            replies));
        }

        @Override
        public void refused(WeirException why) {
            post(address.client(), Notice.Refused.of(address.request(), why));
        }

        private void postTally() {
            post(address.client(), new Notice.Tally(address.request(), tally));
            tally.clear();
        }
    }

    /** The last row that each sender has said it has read. Any thread may note it. */
    final Map<String, Long> collected = new ConcurrentHashMap<>();

    private final Requests own;
    private final List<MailTicket> counting = new ArrayList<>();
    private final Set<String> instances = new HashSet<>();
    private Notice.Room room = Notice.Room.PLENTY;
    private Map<String, Long> takenBefore = Map.of();
    private Mailboxes mailboxes;
    private Core core;

    Responses(Requests own) {
        this.own = own;
    }

    /** Hands this instance the mail that earlier leaders left for it, and tells every instance that the leader is new. */
    void open(Tables tables) {
        mailboxes = new Mailboxes(tables);
        takenBefore = mailboxes.taken();
        counting.clear();
        String sender = own.sender();
        own.receive(sender, mailboxes.read(sender, own.collected()));
        takenBefore.keySet().stream()
                .filter(name -> !EnqueuedWork.isToken(name))
                .forEach(instances::add);
        instances.forEach(instance -> post(instance, new Notice.Room(true, Set.of(), null, null)));
    }

    void serve(Core opened) {
        core = opened;
    }

    /** The last request of each sender that an earlier leader took. Any thread may ask. */
    Map<String, Long> takenBefore() {
        return takenBefore;
    }

    void took(String sender, long request) {
        mailboxes.took(sender, request);
        if (!EnqueuedWork.isToken(sender) && instances.add(sender)) {
            post(sender, room);
        }
    }

    void post(String sender, Notice notice) {
        ByteSink answers = mailboxes.answersFor(sender);
        if (answers != null) {
            Notice.CODEC.write(notice, answers);
        }
    }

    void announce(Notice.Room now) {
        room = now;
        instances.forEach(instance -> post(instance, now));
    }

    void forget(String sender) {
        instances.remove(sender);
        collected.remove(sender);
        mailboxes.forget(sender);
    }

    @Override
    public void sealing() {
        Lists.drain(counting).forEach(MailTicket::postTally);
        String sender = own.sender();
        Mail mail = mailboxes
                .seal(name -> name.equals(sender) ? own.collected() : collected.getOrDefault(name, 0L))
                .get(sender);
        if (mail != null) {
            core.whenDurable(() -> own.receive(sender, mail));
        }
    }

    @Override
    public MailTicket ticketFor(ClientAddress address) {
        return new MailTicket(address);
    }

    @Override
    public boolean isLocal(String key) {
        return true;
    }

    @Override
    public void route(RoutedWork work) {
        NONE.route(work);
    }
}
