openapi: 3.1.0
info:
  title: Flavium
  version: "1"
  description: A submission's id is its owner's key. Staff know a submission by its number. What does not apply is null.
servers: [{url: .}]
security: [{staffToken: []}]

components:
  securitySchemes:
    staffToken: {type: http, scheme: bearer}
  schemas:
    Refusal:
      properties:
        code: &string {type: string}
        message: *string
    Done:
      properties:
        message: *string
        count: &integer {type: integer}
        id: *integer
        step: *integer
    Contests:
      properties:
        contests:
          type: array
          items:
            properties:
              id: *string
              title: *string
              phase: {enum: [upcoming, open, closed]}
              frozen: &boolean {type: boolean}
              opens: &maybeDate {type: [string, "null"], format: date-time}
              freezes: *maybeDate
              closes: *maybeDate
              submission: {enum: [file, project, answer]}
              requires: &strings {type: array, items: *string}
              languages: {type: array, items: {properties: {name: *string, title: *string, extensions: *strings, version: &maybeString {type: [string, "null"]}, commands: *strings}}}
              upload_filename: *string
              upload_limit_bytes: *integer
              tickets: {enum: [none, self-service, issued]}
              waiting: *integer
              announcements: {type: array, items: {properties: {id: *integer, text: *string, posted_at: &date {type: string, format: date-time}}}}
    Submission:
      properties:
        id: {type: string, format: uuid}
        contest: *string
        pseudonym: *string
        language: *maybeString
        url: {type: string, description: The secret link}
        uploaded_at: *date
        state: {enum: [waiting, running, finished, cancelled]}
        position: {type: [integer, "null"], description: 1 is next}
        wait_ms: &maybeInteger {type: [integer, "null"]}
        paused: *boolean
        step: {type: [object, "null"], properties: {kind: {enum: [setup, reset, run, check]}, instance: *maybeInteger, instances: *maybeInteger, run: *integer}}
        verdict: &verdict {enum: [scored, reset-failed, run-failed, no-score, time-limit, memory-limit, output-limit, system-error, null]}
        message: *maybeString
        score: &maybeNumber {type: [number, "null"]}
        time_ms: *maybeNumber
        cpu_ms: *maybeNumber
        memory_bytes: *maybeInteger
        runs: *maybeInteger
        disturbed: {type: boolean, description: "The machine was busy for every try, so the time may be too long"}
        rank: *maybeInteger
        rank_of: *maybeInteger
        unranked: {enum: [pending, contending, superseded, hidden, withdrawn, archived, late, trial, not-all-accepted, wrong-answer, null]}
        chosen: {type: boolean, description: Its ticket has chosen it to hold its row}
        final: {type: [object, "null"], properties: {verdict: *verdict, score: *maybeNumber, time_ms: *maybeNumber}}
        stdout: *maybeString
        stderr: *maybeString
        instances:
          type: [array, "null"]
          items:
            properties:
              name: {type: [string, "null"], description: "Of a sample only, like the message"}
              sample: *boolean
              verdict: {enum: [accepted, rejected, run-failed, time-limit, memory-limit, output-limit, skipped]}
              score: {type: [number, "null"], description: "As the checker gave it, for an accepted sample"}
              time_ms: *maybeNumber
              message: *maybeString
    Leaderboard:
      properties:
        total: *integer
        entries: &entries
          type: array
          items:
            properties:
              rank: *maybeInteger
              pseudonym: *string
              language: *maybeString
              score: *maybeNumber
              time_ms: *maybeNumber
              fastest_ms: *maybeNumber
              slowest_ms: *maybeNumber
              runs: *integer
              too_close: {type: boolean, description: Its measurements overlap with those of the row above}
              metrics: {type: [object, "null"], additionalProperties: {type: number}}
              final: *verdict
        baselines: *entries
        pending: {type: integer, description: Uploads since the freeze}
        withheld: {type: integer, description: First places that a reveal has not come to}
    Ticket: {properties: {ticket: *string, pseudonym: *string}}
    Tickets: {properties: {tickets: *strings, pseudonyms: *strings}}
    Token: {properties: {token: *string}}
  parameters:
    contest: {name: contest, in: path, required: true, schema: *string}
    id: {name: id, in: path, required: true, schema: *string}
    name: {name: name, in: path, required: true, schema: *string}
    number: {name: number, in: path, required: true, schema: *integer}
    limit: {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
    language: {name: language, in: query, description: Only the rows in this language, schema: *string}
    offset: {name: offset, in: query, schema: *integer}
    inContest: {name: contest, in: query, schema: *string}
    pseudonym: {name: pseudonym, in: query, description: Any part of it, schema: *string}
    verdict: {name: verdict, in: query, schema: *string}
    separator: {name: separator, in: query, schema: {enum: [comma, semicolon]}}
  responses:
    Refusal: &refusal {description: The cause and the next step, content: {application/json: {schema: {$ref: '#/components/schemas/Refusal'}}}}

x-answers:
  action: &done {'200': {description: It is done, content: {application/json: {schema: {$ref: '#/components/schemas/Done'}}}}, default: *refusal}
  state: &state {'200': {description: What the staff page shows, content: {application/json: {schema: {type: object}}}}, default: *refusal}

paths:
  /openapi.yaml:
    get:
      summary: This document
      security: []
      responses: {'200': {description: The document, content: {application/yaml: {}}}, default: *refusal}
  /contests:
    get:
      summary: List the contests
      security: []
      responses: {'200': {description: The contests, content: {application/json: {schema: {$ref: '#/components/schemas/Contests'}}}}, default: *refusal}
  /contests/{contest}/leaderboard:
    get:
      summary: Read the public leaderboard
      security: []
      parameters: [{$ref: '#/components/parameters/contest'}, {$ref: '#/components/parameters/language'}, {$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses: {'200': {description: A stretch of it, content: {application/json: {schema: {$ref: '#/components/schemas/Leaderboard'}}}}, default: *refusal}
  /contests/{contest}/submissions:
    post:
      summary: Upload a file. With a staff token it is taken outside the contest's time too, unranked.
      security: []
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {required: true, content: {multipart/form-data: {schema: {required: [file], properties: {file: {type: string, format: binary, description: A project may be several}, language: *string, ticket: *string}}}}}
      responses: {'201': {description: It is stored, content: {application/json: {schema: {$ref: '#/components/schemas/Submission'}}}}, default: *refusal}
  /contests/{contest}/tickets:
    post:
      summary: Take a self-service ticket
      security: []
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: {'201': {description: The ticket, content: {application/json: {schema: {$ref: '#/components/schemas/Ticket'}}}}, default: *refusal}
  /submissions/{id}:
    get:
      summary: Read a submission
      security: []
      parameters: [{$ref: '#/components/parameters/id'}]
      responses: {'200': {description: The submission, content: {application/json: {schema: {$ref: '#/components/schemas/Submission'}}}}, default: *refusal}
    delete:
      summary: Stop a submission if it runs, and erase it with its entry
      security: []
      parameters: [{$ref: '#/components/parameters/id'}]
      responses: {'204': {description: It is erased}, default: *refusal}
  /submissions/{id}/events:
    get:
      summary: Follow a submission. Send an event's id as Last-Event-ID to resume after it.
      security: []
      parameters: [{$ref: '#/components/parameters/id'}]
      responses: {'200': {description: Events until the result, content: {text/event-stream: {}}}, default: *refusal}
  /submissions/{id}/choose:
    post:
      summary: Let a submission hold its ticket's row, in a contest that offers the choice
      security: []
      parameters: [{$ref: '#/components/parameters/id'}]
      responses: {'200': {description: The submission, content: {application/json: {schema: {$ref: '#/components/schemas/Submission'}}}}, default: *refusal}
  /submissions/{id}/receipt:
    get:
      summary: Get the signed receipt
      security: []
      parameters: [{$ref: '#/components/parameters/id'}]
      responses: {'200': {description: The receipt, content: {text/plain: {}}}, default: *refusal}
  /admin/dashboard:
    get:
      summary: The queue, the running jobs, the machine and each contest
      responses: *state
  /admin/audit:
    get:
      summary: Who did what, newest first
      parameters: [{$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses: *state
  /admin/staff:
    get:
      summary: The names of the staff tokens, and the browsers that are signed in
      responses: *state
    post:
      summary: Make a staff token
      requestBody: {content: {application/json: {schema: {properties: {name: *string}}}}}
      responses: {'201': {description: The token, content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}}, default: *refusal}
  /admin/sessions/{name}/end:
    post:
      summary: Sign out the browser with this id
      parameters: [{$ref: '#/components/parameters/name'}]
      responses: *done
  /admin/staff/remove:
    post:
      summary: Remove a staff token
      requestBody: {content: {application/json: {schema: {properties: {name: *string}}}}}
      responses: *done
  /admin/reload:
    post:
      summary: Read the configuration again
      responses: *done
  /admin/backup:
    get:
      summary: Download a backup
      responses: {'200': {description: The backup, content: {application/octet-stream: {}}}, default: *refusal}
  /admin/announcements:
    post:
      summary: Announce on the pages of one contest or, without one, of all
      requestBody: {content: {application/json: {schema: {properties: {text: *string, contest: *string}}}}}
      responses: *done
  /admin/announcements/{number}/retract:
    post:
      summary: Take an announcement down
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/queue/pause:
    post:
      summary: Hold back all jobs
      responses: *done
  /admin/queue/resume:
    post:
      summary: Let them run again
      responses: *done
  /admin/queue/cancel:
    post:
      summary: Cancel or stop submissions by number
      requestBody: {content: {application/json: {schema: {properties: {submissions: {type: array, items: *integer}}}}}}
      responses: *done
  /admin/submissions:
    get:
      summary: Find submissions, newest first
      parameters: [{$ref: '#/components/parameters/inContest'}, {$ref: '#/components/parameters/pseudonym'}, {$ref: '#/components/parameters/verdict'}, {$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses: *state
  /admin/submissions/{number}:
    get:
      summary: One submission with all its logs
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *state
  /admin/submissions/{number}/upload:
    get:
      summary: Its file, where the contest keeps uploads
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: {'200': {description: The file, content: {application/octet-stream: {}}}, default: *refusal}
  /admin/submissions/{number}/cancel:
    post:
      summary: Cancel or stop it
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/submissions/{number}/front:
    post:
      summary: Let it run next
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/submissions/{number}/retry:
    post:
      summary: Run it again after a system error or a cancellation
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/submissions/{number}/rejudge:
    post:
      summary: Run it again, to be applied or discarded with the contest's rejudge
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/submissions/{number}/hide:
    post:
      summary: Take it off the leaderboard
      parameters: [{$ref: '#/components/parameters/number'}]
      requestBody: {content: {application/json: {schema: {properties: {reason: *string, participant: {type: boolean, description: Hide all uploads of its ticket}}}}}}
      responses: *done
  /admin/submissions/{number}/restore:
    post:
      summary: Put it back
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/submissions/{number}/delete:
    post:
      summary: Erase it
      parameters: [{$ref: '#/components/parameters/number'}]
      responses: *done
  /admin/contests/{contest}/leaderboard:
    get:
      summary: Read the true leaderboard
      parameters: [{$ref: '#/components/parameters/contest'}, {$ref: '#/components/parameters/language'}, {$ref: '#/components/parameters/limit'}, {$ref: '#/components/parameters/offset'}]
      responses: {'200': {description: A stretch of it, content: {application/json: {schema: {$ref: '#/components/schemas/Leaderboard'}}}}, default: *refusal}
  /admin/contests/{contest}/pause:
    post:
      summary: Hold back this contest's jobs
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/resume:
    post:
      summary: Let them run again
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/cancel-waiting:
    post:
      summary: Cancel all its waiting uploads
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/retry-errors:
    post:
      summary: Retry all its system errors
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/open:
    post:
      summary: Open it now
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/close:
    post:
      summary: Close it now
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/extend:
    post:
      summary: Move its close later
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {minutes: *integer}}}}}
      responses: *done
  /admin/contests/{contest}/freeze:
    post:
      summary: Freeze its public leaderboard now
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/unfreeze:
    post:
      summary: Lift the freeze
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/follow-schedule:
    post:
      summary: Go back to the configured dates
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/outdated/keep:
    post:
      summary: Let results of earlier revisions stand
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/outdated/archive:
    post:
      summary: Take them off the leaderboard
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/rejudge:
    get:
      summary: The rejudge's results beside the old ones
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *state
    post:
      summary: Rejudge all kept uploads
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/rejudge/apply:
    post:
      summary: Let its results count
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/rejudge/discard:
    post:
      summary: Stop and forget it
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/tickets:
    post:
      summary: Issue tickets
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {count: *integer}}}}}
      responses: {'200': {description: Their codes, content: {application/json: {schema: {$ref: '#/components/schemas/Tickets'}}}}, default: *refusal}
  /admin/contests/{contest}/tickets/revoke:
    post:
      summary: Revoke a ticket by code or pseudonym
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {ticket: *string}}}}}
      responses: *done
  /admin/contests/{contest}/receipts:
    post:
      summary: Check receipts
      parameters: [{$ref: '#/components/parameters/contest'}, {$ref: '#/components/parameters/separator'}]
      requestBody: {content: {multipart/form-data: {}, application/zip: {}}}
      responses: {'200': {description: A row for each file, content: {text/csv: {}}}, default: *refusal}
  /admin/contests/{contest}/export.csv:
    get:
      summary: Export every result
      parameters: [{$ref: '#/components/parameters/contest'}, {$ref: '#/components/parameters/separator'}]
      responses: {'200': {description: The results, content: {text/csv: {}}}, default: *refusal}
  /admin/contests/{contest}/instances.csv:
    get:
      summary: Export a row for each submission and instance
      parameters: [{$ref: '#/components/parameters/contest'}, {$ref: '#/components/parameters/separator'}]
      responses: {'200': {description: The instances' results, content: {text/csv: {}}}, default: *refusal}
  /admin/contests/{contest}/export.json:
    get:
      summary: Export every result
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *state
  /admin/contests/{contest}/uploads.zip:
    get:
      summary: Export the kept uploads
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: {'200': {description: A folder for each, content: {application/zip: {}}}, default: *refusal}
  /admin/contests/{contest}/leaderboard.html:
    get:
      summary: Export the public leaderboard as one static page
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: {'200': {description: The page, content: {text/html: {}}}, default: *refusal}
  /admin/contests/{contest}/finale:
    get:
      summary: The state of the final and the reveal
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *state
  /admin/contests/{contest}/final:
    post:
      summary: Start the final for the top count, or with 0 for all
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {count: *integer}}}}}
      responses: *done
  /admin/contests/{contest}/final/retry:
    post:
      summary: Run the finalists again that have no result
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/final/discard:
    post:
      summary: Forget the final
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/reveal:
    post:
      summary: Start the reveal of the top count
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {count: *integer}}}}}
      responses: *done
  /admin/contests/{contest}/reveal/next:
    post:
      summary: Take a step on, if given only from that step
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {step: *integer}}}}}
      responses: *done
  /admin/contests/{contest}/reveal/back:
    post:
      summary: Take a step back, likewise
      parameters: [{$ref: '#/components/parameters/contest'}]
      requestBody: {content: {application/json: {schema: {properties: {step: *integer}}}}}
      responses: *done
  /admin/contests/{contest}/reveal/end:
    post:
      summary: Give the projectors back to the leaderboard
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/publish:
    post:
      summary: Publish the final leaderboard without a reveal
      parameters: [{$ref: '#/components/parameters/contest'}]
      responses: *done
  /admin/contests/{contest}/admit/{name}:
    post:
      summary: Let a worker and all machines like it time this contest
      parameters: [{$ref: '#/components/parameters/contest'}, {$ref: '#/components/parameters/name'}]
      responses: *done
  /admin/workers:
    get:
      summary: The broker and the workers
      responses: *state
  /admin/workers/{name}/drain:
    post:
      summary: Give a worker no more jobs
      parameters: [{$ref: '#/components/parameters/name'}]
      responses: *done
  /admin/workers/{name}/undrain:
    post:
      summary: Give it jobs again
      parameters: [{$ref: '#/components/parameters/name'}]
      responses: *done
  /admin/workers/{name}/retry:
    post:
      summary: Have it run the baselines again
      parameters: [{$ref: '#/components/parameters/name'}]
      responses: *done
