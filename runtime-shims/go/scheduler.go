// Whose turn it is. Each task is a goroutine, and only the one that has the turn touches a value or
// the rest of the runtime. The others follow in the order they became ready.

package main

import (
	"container/heap"
	"math"
	"sync"
	"time"
)

type howlTask struct {
	// grants and steps are up to date only between the task's turns.
	grants []howlGrant
	// steps is shared with the tasks that this one spawns.
	steps *int64
	// local is what the task works on, such as a request.
	local any
	// keepsTurn makes its waits hold up every other task.
	keepsTurn bool
	holdsDoor bool
}

// howlTurn is a place in the queue. A sleeper's time is still to come.
type howlTurn struct {
	ready  time.Duration
	number uint64
	// begin is called under the lock, and must not block.
	begin func()
}

type howlQueue []howlTurn

func (queue howlQueue) Len() int { return len(queue) }

func (queue howlQueue) Less(left, right int) bool {
	if queue[left].ready == queue[right].ready {
		return queue[left].number < queue[right].number
	}
	return queue[left].ready < queue[right].ready
}

func (queue howlQueue) Swap(left, right int) { queue[left], queue[right] = queue[right], queue[left] }

func (queue *howlQueue) Push(turn any) { *queue = append(*queue, turn.(howlTurn)) }

func (queue *howlQueue) Pop() any {
	last := len(*queue) - 1
	turn := (*queue)[last]
	(*queue)[last] = howlTurn{}
	*queue = (*queue)[:last]
	return turn
}

var howlTurns struct {
	sync.Mutex
	taken bool
	queue howlQueue
	// waits holds the site of each task that waits, by the number of its wait.
	waits map[uint64]howlSite
	// count is the last number given to a turn or a wait.
	count uint64
	// unfinished counts the tasks, and whatever else keeps the program going.
	unfinished int
	alarm      *time.Timer
}

// howlDoor lets tasks from outside into the queue one at a time. Handing the turn from goroutine to
// goroutine costs far more than a mutex, which the goroutine that is already running may take.
var howlDoor sync.Mutex

var howlCurrentTask *howlTask

// howlContainsErrors makes an error in any task but the main one end only that task.
var howlContainsErrors bool

// howlUseScheduler makes the code that is running into the main task, the first time.
func howlUseScheduler() {
	if howlCurrentTask != nil {
		return
	}
	howlCurrentTask = &howlTask{steps: new(int64)}
	howlTurns.taken, howlTurns.unfinished = true, 1
	howlTurns.waits = map[uint64]howlSite{}
	howlTurns.alarm = time.AfterFunc(math.MaxInt64, func() { howlReschedule(func() {}) })
	howlYield = howlStandAside
	howlAfterMain = func() {
		howlEndTask()
		select {}
	}
}

// howlIndependentTask makes a task with steps of its own.
func howlIndependentTask(grants []howlGrant) *howlTask {
	steps := howlRunning.maxSteps
	return &howlTask{grants: grants, steps: &steps}
}

// howlHoldOpen keeps the program going, with or without tasks.
func howlHoldOpen() {
	howlReschedule(func() { howlTurns.unfinished++ })
}

// howlQueueTask gives a task a goroutine when its first turn comes.
func howlQueueTask(task *howlTask, body *howlFunction, at howlSite) {
	howlReschedule(func() {
		howlTurns.unfinished++
		howlEnqueue(0, func() { go howlPerform(task, body, at) })
	})
}

// howlRunTask runs a task to its end on this goroutine, which is not yet that of any task.
func howlRunTask(task *howlTask, body *howlFunction, at howlSite) (failed bool) {
	howlDoor.Lock()
	task.holdsDoor = true
	var turn chan struct{}
	howlReschedule(func() {
		howlTurns.unfinished++
		if howlTurns.taken {
			turn = make(chan struct{})
			wake := turn
			howlEnqueue(0, func() { close(wake) })
		}
		howlTurns.taken = true
	})
	if turn != nil {
		<-turn
	}
	return howlPerform(task, body, at)
}

// howlPerform runs a task that has been given its first turn.
func howlPerform(task *howlTask, body *howlFunction, at howlSite) (failed bool) {
	howlTakeUp(task)
	defer func() {
		if failed {
			raised := howlRecovered(recover())
			if !howlContainsErrors {
				howlEnd(raised)
			}
			howlAborting = false
			howlReport(raised)
		}
		howlEndTask()
	}()
	failed = true
	// The body counts itself, and is as deep as the main function is.
	body.code.(func(int, howlSite) howlValue)(-1, at)
	return false
}

func howlEndTask() {
	howlPutDown()
	howlReschedule(func() {
		howlTurns.unfinished--
		howlTurns.taken = false
	})
}

// howlStandAside lets the other tasks run for the delay or, if there is work, while that is done.
func howlStandAside(at howlSite, delay time.Duration, work func()) {
	task, turn := howlPutDown(), make(chan struct{})
	var wait uint64
	begin := func() {
		delete(howlTurns.waits, wait)
		close(turn)
	}
	howlReschedule(func() {
		howlTurns.count++
		wait = howlTurns.count
		howlTurns.waits[wait] = at
		howlTurns.taken = false
		if work == nil {
			howlEnqueue(delay, begin)
		}
	})
	if work != nil {
		work()
		howlReschedule(func() { howlEnqueue(0, begin) })
	}
	<-turn
	howlTakeUp(task)
}

func howlTakeUp(task *howlTask) {
	howlCurrentTask, howlGrants = task, task.grants
	howlStepsLeft, howlFuel = *task.steps, 0
	howlYield = howlStandAside
	if task.keepsTurn {
		howlYield = nil
	}
}

func howlPutDown() *howlTask {
	task := howlCurrentTask
	task.grants, *task.steps = howlGrants, howlStepsLeft+max(howlFuel, 0)
	if task.holdsDoor {
		task.holdsDoor = false
		howlDoor.Unlock()
	}
	return task
}

func howlEnqueue(delay time.Duration, begin func()) {
	now := time.Since(howlStarted)
	howlTurns.count++
	heap.Push(&howlTurns.queue, howlTurn{now + min(delay, math.MaxInt64-now), howlTurns.count, begin})
}

// howlReschedule makes a change to howlTurns. If nobody then has the turn, it gives it to the first
// task that is ready, or else sets the alarm.
func howlReschedule(change func()) {
	howlTurns.Lock()
	defer howlTurns.Unlock()
	change()
	if howlTurns.taken {
		return
	}
	if howlTurns.unfinished == 0 {
		howlExit(0)
	}
	if len(howlTurns.queue) == 0 && howlDeadline == 0 {
		howlFlush()
		return
	}
	now, next := time.Since(howlStarted), time.Duration(math.MaxInt64)
	if len(howlTurns.queue) > 0 {
		next = howlTurns.queue[0].ready
	}
	if howlDeadline != 0 && now >= howlDeadline && (len(howlTurns.waits) > 0 || next > now) {
		howlTooLate(howlLongestWait())
	}
	if next <= now {
		howlTurns.taken = true
		heap.Pop(&howlTurns.queue).(howlTurn).begin()
		return
	}
	if howlDeadline != 0 {
		next = min(next, howlDeadline)
	}
	howlFlush()
	howlTurns.alarm.Reset(next - now)
}

// howlLongestWait is where the deadline is reported.
func howlLongestWait() howlSite {
	first, site := uint64(math.MaxUint64), howlNowhere
	for wait, at := range howlTurns.waits {
		if wait < first {
			first, site = wait, at
		}
	}
	return site
}
