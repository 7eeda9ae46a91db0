// What the routes send. Each type mirrors the Python class of the same name.

/** @typedef {[x: number, y: number, width: number, height: number]} Box In points. */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Chart */
/** @typedef {{ cause: string, remedy: string, readings?: Reading[] }} Failure */
/** @typedef {{ words: string, chart: Chart, message: string | null }} Reading */
/** @typedef {{ name: string, paints: boolean, lacks?: Failure | null }} Offer */
/** @typedef {{ id: string, kind: string, field: string }} Example */

/**
 * @typedef {object} Setup
 * @property {string} folder
 * @property {string | null} only_figure
 * @property {Offer[]} models
 * @property {string[]} venues
 * @property {string[]} themes
 * @property {Example[]} examples
 * @property {number} most_bytes
 * @property {string} agent_request
 * @property {Record<string, ChartField>} chart_fields
 * @property {string[]} imports
 */

/**
 * @typedef {object} ChartField
 * @property {string} label
 * @property {string[]} words
 * @property {"tables" | "columns" | "numbers" | "conditions" | "count" | null} offers
 * @property {number} most
 * @property {boolean} is_usual
 */

/**
 * @typedef {object} DraftForm
 * @property {string} source
 * @property {number} use
 * @property {string} name
 * @property {string | null} replaces
 * @property {string} caption
 * @property {number[] | null} sections
 * @property {string | null} sheet
 * @property {boolean} with_abstract
 * @property {string | null} figure
 * @property {boolean} is_painted
 * @property {string | null} venue
 * @property {string | null} width
 * @property {string | null} theme
 * @property {number} candidates
 * @property {Chart} chart
 */

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} caption
 * @property {string} noun
 * @property {number | null} current
 * @property {string | null} fingerprint
 * @property {boolean} is_busy
 * @property {Failure | null} failure
 */

/** @typedef {{ id: string, name: string }} Deleted */
/** @typedef {{ heading: string, level: number, text: string }} SectionView */
/** @typedef {{ number: string | null, caption: string, sections: number[] }} Subject */

/**
 * @typedef {object} PaperView
 * @property {string} title
 * @property {string | null} venue
 * @property {string} width_notice
 * @property {string} abstract
 * @property {SectionView[]} sections
 * @property {Subject[]} subjects
 */

/**
 * @typedef {object} TableView
 * @property {string} name
 * @property {string[]} columns
 * @property {string[][]} rows
 * @property {number} row_count
 * @property {number} column_count
 * @property {string[]} names
 * @property {string[]} numbers
 * @property {string[]} conditions
 */

/** @typedef {{ kind: "paper" | "table" | "drawing", title: string }} Use */
/** @typedef {{ id: string, uses: Use[], notes: string[] }} Held */
/** @typedef {{ upload: Held, paper: PaperView | null, tables: TableView[], pages: string[], failure: Failure | null }} Read */

/**
 * @typedef {object} Part
 * @property {string} id
 * @property {string} kind
 * @property {string | null} parent
 * @property {string} label
 * @property {string} name
 * @property {string | null} color
 * @property {Box} box
 * @property {boolean} is_seen
 * @property {{ path: (string | number)[], text: string, boxes: Box[] }[]} words
 * @property {string | null} shape
 * @property {boolean} is_canvas
 * @property {"figure" | "group" | "leaf" | "arrow" | "overlay" | "mark"} role
 * @property {Record<string, unknown>} values
 * @property {string[] | null} fields
 * @property {string | null} course
 * @property {string | null} area
 * @property {Record<string, Box>} cells
 * @property {number[]} shown
 * @property {string} evidence
 */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ side: "left_of" | "right_of" | "above" | "below" | "into" | "instead_of", of: string }} Place */
/** @typedef {{ verb: string } & Record<string, unknown>} Gesture */

/** @typedef {{ severity: "error" | "warning", ids: string[], message: string }} Problem */

/**
 * @typedef {object} Request
 * @property {string} id
 * @property {string} text
 * @property {"met" | "unmet" | "unchecked" | "superseded" | "dropped"} status
 * @property {string} reason
 * @property {string[]} exceptions
 * @property {string[]} elements
 */

/** @typedef {Request & { pins: string[] }} RequestView */

/**
 * @typedef {object} Exchange
 * @property {number} revision
 * @property {string} message
 * @property {"draft" | "given" | "clone" | "direct_edit" | "hand_edit" | "model" | "patch"
 *   | "drop" | "update"} origin
 * @property {"done" | "stalled" | "round_limit" | "cost_limit" | "conflict" | "failed"} stop
 * @property {string} usage
 * @property {string[]} changes
 * @property {Request[]} missed
 * @property {Request[]} superseded
 * @property {Request[]} lost
 * @property {string[]} notes
 */

/** @typedef {{ noun: string, has_document: boolean, plots_data: boolean, is_painted: boolean }} Capabilities */

/**
 * @typedef {object} Version
 * @property {number} id
 * @property {number | null} parent
 * @property {number | null} before
 * @property {string} message
 * @property {string} fingerprint
 */

/**
 * @typedef {object} FigureView
 * @property {string} identity
 * @property {Capabilities} can
 * @property {string} caption
 * @property {number} current
 * @property {number} width
 * @property {number} page_width
 * @property {number} column_width
 * @property {Part[]} parts
 * @property {Record<string, string>} palette
 * @property {Problem[]} problems
 * @property {RequestView[]} requests
 * @property {number[]} lineage
 * @property {Exchange[]} exchanges
 * @property {Version[]} versions
 * @property {{suffix: string, title: string, use: string}[]} formats
 * @property {string} latex
 */

/**
 * @typedef {object} Progress
 * @property {string} message
 * @property {number} began
 * @property {{ name: string, round: number | null }[]} stages
 * @property {string[]} notices
 * @property {string} spent
 * @property {number} previews
 */

/**
 * @typedef {object} Setback
 * @property {string} message
 * @property {"stopped" | "failed" | "waiting" | "taken" | "elsewhere"} state
 * @property {Failure | null} failure
 * @property {boolean} can_resume
 * @property {boolean} can_reword
 * @property {string[]} selection
 */

/**
 * @typedef {object} Turn
 * @property {number} revision
 * @property {string[]} notes
 * @property {Request[]} left_behind
 * @property {number | null} branch
 * @property {Request[]} blocked_by
 */

/**
 * @typedef {object} Snapshot
 * @property {FigureView | null} figure
 * @property {Progress | null} progress
 * @property {Setback | null} setback
 * @property {Turn | null} turn
 * @property {Failure | null} trouble
 * @property {Setback[]} earlier
 * @property {string[]} stale
 * @property {Record<string, boolean>} ended
 * @property {boolean} agent_listens
 */

/**
 * @typedef {{ kind: "say", message: string, selection: string[] }
 *   | { kind: "gesture", gesture: Gesture, message: string }
 *   | { kind: "undo" | "redo" | "update" }
 *   | { kind: "resume", message: string, chart?: Chart }
 *   | { kind: "checkout", revision: number }
 *   | { kind: "drop", request: string }} Order
 */

export {};
